"""Prints the seconds of FastScape's 1,000 steps of stream power on a square, scaled from its quickest."""

import sys
import time
import timeit

import fastscapelib_fortran as fastscape
import numpy

side = int(sys.argv[1])
cells = numpy.ones(side * side)
# A pyramid has few pits, which makes a step as cheap as it gets.
ramp = numpy.minimum(numpy.arange(side), numpy.arange(side)[::-1])
heights = 0.4 * numpy.minimum.outer(ramp, ramp).ravel() + 0.1 * numpy.random.default_rng(1).random(side * side)

fastscape.fastscape_init()
fastscape.fastscape_set_nx_ny(side, side)
fastscape.fastscape_setup()
fastscape.fastscape_set_xl_yl(8.0 * side, 8.0 * side)
fastscape.fastscape_set_dt(1500.0)
fastscape.fastscape_set_bc(1111)
fastscape.fastscape_init_h(heights)
fastscape.fastscape_set_u(2.5e-4 * cells)
fastscape.fastscape_set_erosional_parameters(5e-5 * cells, -1.0, 0.5, 1.0, 0 * cells, -1.0, 0.0, 0.0, -2.0)
print(1000 * min(timeit.repeat(fastscape.fastscape_execute_step, timer=time.process_time, number=1, repeat=3)))
