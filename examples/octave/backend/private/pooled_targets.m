function [w, target] = pooled_targets(h, means, variances)
% POOLED_TARGETS  Sum the components out of Q, leaving one weight and target a frame and feature.
%   Up to a constant, sum_j h_tj (x - mu_j)^2 / sigma_j^2 equals w_t (x - target_t)^2.
    w = h * (1 ./ variances);
    target = h * (means ./ variances) ./ w;
end
