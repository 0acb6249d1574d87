function log_density = gmm_log_density(frames, weights, means, variances)
% GMM_LOG_DENSITY  Each frame's log density under a diagonal GMM.
    log_density = log_sum_exp(log_joint(frames, weights, means, variances));
end
