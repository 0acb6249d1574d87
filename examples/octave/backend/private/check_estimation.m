function check_estimation(frames, means, order, highest_order)
% CHECK_ESTIMATION  Refuse what no transformation can be estimated from.
    check_frames(frames, size(means, 2));
    require(any(order == 0:highest_order), 'there is no such order');
    require(order == 0 | any(frames ~= frames(1, :), 1), 'a feature never varies');
end
