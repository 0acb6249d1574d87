function log_density = stacked_log_density(frames, weights, means, variances)
% STACKED_LOG_DENSITY  A column of log densities for each model, stacked along the first axis.
    log_density = zeros(size(frames, 1), size(weights, 1));
    for k = 1:size(weights, 1)
        log_density(:, k) = gmm_log_density(frames, weights(k, :), ...
            permute(means(k, :, :), [2 3 1]), permute(variances(k, :, :), [2 3 1]));
    end
end
