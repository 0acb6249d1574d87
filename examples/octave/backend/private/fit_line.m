function [scale, bias] = fit_line(y, target, w, count, order)
% FIT_LINE  In each column, maximise -sum(w (scale y + bias - target)^2)/2 + count log(scale).
    y_bar = sum(w .* y, 1) ./ sum(w, 1);
    target_bar = sum(w .* target, 1) ./ sum(w, 1);
    scale = ones(size(y_bar));
    if order > 0
        S = sum(w .* (y - y_bar).^2, 1);
        C = sum(w .* (y - y_bar) .* (target - target_bar), 1);
        scale = (C + sqrt(C.^2 + 4 * count * S)) ./ (2 * S);
    end
    bias = target_bar - scale .* y_bar;
end
