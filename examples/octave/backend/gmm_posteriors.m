function [posteriors, log_density] = gmm_posteriors(frames, weights, means, variances)
% GMM_POSTERIORS  The E-step: each component's posterior for each frame.
    joint = log_joint(frames, weights, means, variances);
    log_density = log_sum_exp(joint);
    posteriors = exp(joint - log_density);
end
