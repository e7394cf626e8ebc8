"""Special functions, big integers, convolution and quadrature."""
