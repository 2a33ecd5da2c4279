"""Randomness as a hash, so that no roll depends on the order in which others were made."""

from fracas.jit import helper

KEYS = 2**32
_MASK = KEYS - 1


@helper
def mix(key: int, value: int) -> int:
    """Fold a value into a 32-bit key. No product passes 63 bits, so Python and kernels agree."""
    bits = (key + (value & _MASK) * 0x3779B9E1 + 0x632BE5AB) & _MASK
    bits = ((bits ^ (bits >> 16)) * 0x21F0AAAD) & _MASK
    bits = ((bits ^ (bits >> 15)) * 0x735A2D97) & _MASK
    return bits ^ (bits >> 15)
