function [weights, means, variances] = gmm_fit(frames, components, ...
        iterations, variance_floor, minimum_occupancy, minimum_gain, seed)
% GMM_FIT  Train a GMM from nothing: k-means from frames drawn at random, then EM.
    kmeans_iterations = 10;
    require(components <= size(frames, 1), 'there are more components than frames');
    rng(seed);
    centres = frames(randperm(size(frames, 1), components), :);
    [weights, means, variances] = kmeans_start(frames, centres, kmeans_iterations, variance_floor);
    [weights, means, variances] = gmm_train(frames, weights, means, variances, ...
        iterations, variance_floor, minimum_occupancy, minimum_gain);
end
