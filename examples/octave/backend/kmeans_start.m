function [weights, means, variances] = kmeans_start(frames, centres, iterations, variance_floor)
% KMEANS_START  A first model, by k-means from the given centres.
    check_frames(frames, size(centres, 2));
    clusters = size(centres, 1);
    require(clusters <= size(frames, 1), 'there are more components than frames');
    require(iterations >= 1, 'k-means needs an iteration');
    means = centres;
    variances = repmat(max(var(frames, 1, 1), variance_floor), clusters, 1);
    distances = zeros(size(frames, 1), clusters);
    for iteration = 1:iterations
        for j = 1:clusters
            distances(:, j) = sum((frames - means(j, :)).^2, 2);
        end
        [~, nearest] = min(distances, [], 2);
        members = double(nearest == 1:clusters);
        [weights, means, variances] = gmm_maximization( ...
            frames, members, means, variances, variance_floor, 1);
    end
end
