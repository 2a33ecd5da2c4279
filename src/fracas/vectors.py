"""Inside kernels a point or vector is a complex number x + yj. Times 1j is a clockwise turn."""

import math

from fracas.jit import helper


@helper
def dot(a: complex, b: complex) -> float:
    return a.real * b.real + a.imag * b.imag


@helper
def cross(a: complex, b: complex) -> float:
    """Positive when `b` lies clockwise of `a`."""
    return a.real * b.imag - a.imag * b.real


@helper
def length(vector: complex) -> float:
    # Not abs(): that calls the C library's hypot, whose last digit differs between platforms.
    return math.sqrt(vector.real * vector.real + vector.imag * vector.imag)


@helper
def scaled(vector: complex, factor: float) -> complex:
    return complex(vector.real * factor, vector.imag * factor)


@helper
def resized(vector: complex, size: float) -> complex:
    """The vector at another length. Zero stays zero."""
    return scaled(vector, size / max(length(vector), 1e-30))


@helper
def clamp(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


@helper
def clamp_to_box(point: complex, low: complex, high: complex) -> complex:
    return complex(clamp(point.real, low.real, high.real), clamp(point.imag, low.imag, high.imag))
