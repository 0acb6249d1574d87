function accepted = decide(scores, threshold)
% DECIDE  Accept each claim whose score is larger than the threshold.
    require(~isnan([scores, threshold]), 'a score or the threshold is NaN');
    accepted = scores > threshold;
end
