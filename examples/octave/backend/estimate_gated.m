function [alpha, beta, gamma] = estimate_gated(frames, weights, means, variances, ...
        gate_weights, gate_means, gate_variances, order, iterations)
% ESTIMATE_GATED  The coder paper's transformation, by EM from the identity.
    check_estimation(frames, means, order, 2);
    gates = gmm_posteriors(frames, gate_weights, gate_means, gate_variances);
    require(all(any(gates > 0, 1)), 'a gate gets no frames');
    alpha = zeros(size(gate_means));
    beta = ones(size(gate_means));
    gamma = zeros(size(gate_means));
    for iteration = 1:iterations
        recovered = transform_gated( ...
            frames, alpha, beta, gamma, gate_weights, gate_means, gate_variances);
        h = gmm_posteriors(recovered, weights, means, variances);
        [w, target] = pooled_targets(h, means, variances);
        for k = 1:size(gates, 2)
            g = gates(:, k);
            [beta(k, :), gamma(k, :)] = fit_line(frames, target, g .* w, sum(g), order);
            if order == 2
                for d = 1:size(frames, 2)
                    [alpha(k, d), beta(k, d), gamma(k, d)] = fit_parabola( ...
                        frames(:, d), target(:, d), g .* w(:, d), g, beta(k, d));
                end
            end
        end
    end
end
