"""Search for inputs on which a candidate goes wrong. No verdict rests on this."""
