function [weights, means, variances] = gmm_maximization( ...
        frames, posteriors, means, variances, variance_floor, minimum_occupancy)
% GMM_MAXIMIZATION  The M-step. An empty component keeps its mean and variance.
    check_frames(frames, size(means, 2));
    require(variance_floor > 0, 'the variance floor is not positive');
    occupancy = sum(posteriors, 1);
    weights = occupancy / size(frames, 1);
    for j = find(occupancy >= minimum_occupancy & occupancy > 0)
        share = posteriors(:, j)' / occupancy(j);
        means(j, :) = share * frames;
        variances(j, :) = max(share * (frames - means(j, :)).^2, variance_floor);
    end
end
