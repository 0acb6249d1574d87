function handset = select_handset(frames, weights, means, variances)
% SELECT_HANDSET  DSR paper, eq. 4: the most likely handset, counted from 0.
    [~, best] = max(sum(stacked_log_density(frames, weights, means, variances), 1));
    handset = best - 1;
end
