function posteriors = transform_posteriors(frames, scale, bias, weights, means, variances)
% TRANSFORM_POSTERIORS  DSR paper, eq. 3: the clean model's posteriors for transformed frames.
    posteriors = gmm_posteriors(transform_affine(frames, scale, bias), weights, means, variances);
end
