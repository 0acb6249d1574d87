function q = transform_auxiliary( ...
        frames, scale, bias, current_scale, current_bias, weights, means, variances)
% TRANSFORM_AUXILIARY  DSR paper, eq. 2: the function that estimation maximises.
    require(scale ~= 0, 'a scale is 0');
    h = transform_posteriors(frames, current_scale, current_bias, weights, means, variances);
    joint = log_joint(transform_affine(frames, scale, bias), weights, means, variances);
    terms = h .* (joint + sum(log(abs(scale))));
    q = sum(terms(h > 0));  % a weight of 0 would give 0 x -Inf
end
