function eer = equal_error_rate(targets, impostors)
% EQUAL_ERROR_RATE  Where straight lines between the DET points cross miss = false alarm.
    [miss, false_alarm] = det_points(targets, impostors);
    gap = miss - false_alarm;  % rises from -1 to 1
    after = find(gap >= 0, 1);
    before = after - 1;
    along = gap(before) / (gap(before) - gap(after));
    eer = miss(before) + along * (miss(after) - miss(before));
end
