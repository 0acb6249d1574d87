function joint = log_joint(frames, weights, means, variances)
% LOG_JOINT  log(weight x density), with a row for each frame and a column for each component.
    check_frames(frames, size(means, 2));
    require(variances > 0, 'a variance is not positive');
    require(weights >= 0, 'a weight is negative');
    require(abs(sum(weights) - 1) < 1e-6, 'the weights do not add up to 1');
    joint = zeros(size(frames, 1), numel(weights));
    for j = 1:numel(weights)
        distance = sum((frames - means(j, :)).^2 ./ variances(j, :), 2);
        joint(:, j) = log(weights(j)) - (sum(log(2 * pi * variances(j, :))) + distance) / 2;
    end
end
