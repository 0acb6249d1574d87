function require(condition, reason)
% REQUIRE  Refuse the input unless every element of CONDITION holds.
    if ~all(condition(:))
        error('svspec:refused', '%s', reason);
    end
end
