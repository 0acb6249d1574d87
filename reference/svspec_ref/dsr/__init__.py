"""The front end of the DSR paper: ETSI features, split VQ, the bit-stream and perturbation."""
