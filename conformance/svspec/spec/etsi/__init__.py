"""Profile ``etsi``: the ETSI front ends, split VQ and the bit-stream."""
