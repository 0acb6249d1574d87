function [miss, false_alarm] = det_points(targets, impostors)
% DET_POINTS  The error rates from accepting every trial to rejecting every trial.
    require(~isempty(targets) && ~isempty(impostors), 'there are no targets or no impostors');
    scores = [targets, impostors];
    require(~isnan(scores), 'a score is NaN');
    [scores, order] = sort(scores);
    is_target = order <= numel(targets);
    last_of_tie = [scores(1:end - 1) ~= scores(2:end), true];
    targets_rejected = cumsum(is_target);
    impostors_rejected = cumsum(~is_target);
    miss = [0, targets_rejected(last_of_tie)] / numel(targets);
    false_alarm = 1 - [0, impostors_rejected(last_of_tie)] / numel(impostors);
end
