import fc from 'fast-check';

// Property tests draw the same cases on every run, so a failure always repeats.
fc.configureGlobal({ seed: 1969, numRuns: 30 });
