/** The valley kernels' records and proportions. Plain constants, which the layer and its GPU kernel import too. */

// A segment, in float64s. A pair holds the upstream value, then the downstream one. Lengths are in metres.
export const START = 0;
/** Unit vectors along the chord and square to it. On a body the second is square to the arc too, so it has no sag. */
export const ALONG = 3;
export const ACROSS = 6;
export const LENGTH = 9;
/** Nothing farther than this from the chord is changed. */
export const BOUND = 10;
export const REACH = 11;
export const FLOOR = 13;
export const HALF_WIDTH = 15;
export const DEPTH = 17;
/** The floodplain's half-width. */
export const PLAIN = 19;
/** The course's slope against the chord at its ends. */
export const HEADING = 21;
export const SEED = 23;
/** The height of a bend over its length. */
export const BENDING = 24;
/** The number of half waves that the channel makes within its floodplain, and their height. */
export const MEANDERS = 25;
export const SWING = 26;
/** 0 for a floor of even slope, up to 1 for a parabola that ends level. */
export const SAG = 27;
/** How many times over the floor would fall in the segment's length. Once down, it is level. */
export const HASTE = 28;
export const AREA = 29;
export const SEGMENT = 30;

// A node in or beside a lake: its map position, then the lake's level, or NaN on the shore.
export const LEVEL = 3;
export const LAKE_NODE = 4;

// What is known of the samples, an array for each.
/** The map position. */
export const X = 0;
export const Y = 1;
export const Z = 2;
/** The ground so far, before any channel is notched into it. */
export const GROUND = 3;
export const NOTCH = 4;
/** How far the valleys carved so far keep finer ones out, from 0 to 1. */
export const KEPT = 5;
export const SAND = 6;
/** The share of the sample's cell that channels cover, however narrow. */
export const CHANNEL = 7;
/** The nearest lake's level, and from 0 to 1 how far in among its nodes the sample lies. */
export const LAKE_LEVEL = 8;
export const LAKE_SHARE = 9;
export const SAMPLE_ARRAYS = 10;

/** A lake's water lies where its share is above this. */
export const WET_SHARE = 0.2;
/** Keeps a weight finite on a channel's or a node's very middle. */
export const TINY = 1e-12;
/** Dry land's weight where no node of a lake or its shore is felt. */
export const BACKGROUND = 0.1;

/** A wave moves all ground within the first of these, in its own lengths, and none beyond the second. */
export const HELD = 0.8;
export const FELT = 1.8;
/** How far meanders crowd and spread, in half waves. Without it they would be a sine wave. */
export const CROWDING = 1.1;
