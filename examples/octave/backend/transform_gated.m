function recovered = transform_gated( ...
        frames, alpha, beta, gamma, gate_weights, gate_means, gate_variances)
% TRANSFORM_GATED  Coder paper, eq. 3: parabolas mixed by the distorted frame's posteriors.
    gates = gmm_posteriors(frames, gate_weights, gate_means, gate_variances);
    recovered = (gates * alpha) .* frames.^2 + (gates * beta) .* frames + gates * gamma;
end
