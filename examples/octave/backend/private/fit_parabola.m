function [alpha, beta, gamma] = fit_parabola(y, target, w, gate, line_slope)
% FIT_PARABOLA  For one feature, maximise -sum(w (f(y) - target)^2)/2 + sum(gate log f'(y)).
%   The unknowns are the slopes s at the least and the greatest y. Every other slope lies between
%   those two, so keeping f' above its floor on every frame is two simple bounds on a concave Q.
    least_slope = 0.001;
    low = min(y);
    span = max(y) - low;
    u = (y - low) / span;
    slope_basis = [1 - u, u];                      % f'(y) = slope_basis * s
    value_basis = span * [u - u.^2 / 2, u.^2 / 2]; % f(y) = value_basis * s + f(low)

    % The best f(low) leaves no mean residual, so centring removes it from the problem.
    average = @(x) w' * x / sum(w);
    A = value_basis - average(value_basis);
    b = target - average(target);
    Q = @(s) -w' * (A * s - b).^2 / 2 + gate' * log(slope_basis * s);

    s = max(line_slope, least_slope) * [1; 1];
    for iteration = 1:100
        slopes = slope_basis * s;
        ascent = A' * (w .* (b - A * s)) + slope_basis' * (gate ./ slopes);
        curvature = A' * (w .* A) + slope_basis' * (gate ./ slopes.^2 .* slope_basis);
        step = bounded_newton_step(ascent, curvature, least_slope - s);
        while Q(s + step) < Q(s) - 1e-12 * abs(Q(s))  % the margin allows for rounding
            step = step / 2;
        end
        s = s + step;
        if all(abs(step) < 1e-10 * s)
            break
        end
    end

    alpha = (s(2) - s(1)) / (2 * span);
    beta = s(1) - 2 * alpha * low;
    gamma = average(target - alpha * y.^2 - beta * y);
end

function step = bounded_newton_step(ascent, curvature, bound)
% The peak of Q's quadratic model with step >= bound: Newton's, or else the best on either edge.
    step = curvature \ ascent;
    if any(step < bound)
        along = (ascent - curvature(1, 2) * flipud(bound)) ./ diag(curvature);
        edges = max([along(1), bound(1); bound(2), along(2)], bound);
        [~, best] = max(ascent' * edges - sum(edges .* (curvature * edges), 1) / 2);
        step = edges(:, best);
    end
end
