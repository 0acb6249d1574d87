function total = log_sum_exp(terms)
% LOG_SUM_EXP  log(sum(exp(TERMS), 2)) without underflow.
    peak = max(terms, [], 2);
    total = peak + log(sum(exp(terms - peak), 2));
end
