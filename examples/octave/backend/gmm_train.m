function [weights, means, variances] = gmm_train(frames, weights, means, variances, ...
        iterations, variance_floor, minimum_occupancy, minimum_gain)
% GMM_TRAIN  EM from a given start. The iteration that finds too small a gain is still finished.
    require(numel(weights) <= size(frames, 1), 'there are more components than frames');
    previous = -Inf;
    for iteration = 1:iterations
        [posteriors, log_density] = gmm_posteriors(frames, weights, means, variances);
        [weights, means, variances] = gmm_maximization( ...
            frames, posteriors, means, variances, variance_floor, minimum_occupancy);
        if abs(mean(log_density) - previous) < minimum_gain
            break
        end
        previous = mean(log_density);
    end
end
