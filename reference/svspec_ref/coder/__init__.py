"""The front end of the coder paper: LPCCs from G.729 and G.723.1."""
