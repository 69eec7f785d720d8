# Tests of the C++ classes, for the stand-alone build.
