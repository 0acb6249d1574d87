function [scale, bias] = estimate_affine(frames, weights, means, variances, order, iterations)
% ESTIMATE_AFFINE  The DSR paper's ST0 or ST1, by EM from the identity.
    check_estimation(frames, means, order, 1);
    scale = ones(1, size(frames, 2));
    bias = zeros(size(scale));
    for iteration = 1:iterations
        h = transform_posteriors(frames, scale, bias, weights, means, variances);
        [w, target] = pooled_targets(h, means, variances);
        [scale, bias] = fit_line(frames, target, w, size(frames, 1), order);
    end
end
