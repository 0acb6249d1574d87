function request = decode_request(line)
% DECODE_REQUEST  Parse a request, leaving its id and its arguments' numbers as text.
%   Octave's jsondecode can be wrong in a number's last bits, which would make or break ties.
    line = regexprep(line, '"(NaN|-?Inf)(?:inity)?"', '$1');
    line = regexprep(line, '"data":\s*\[([^\]]*)\]', '"data":"$1"');
    line = regexprep(line, '":\s*(NaN|-?Inf|-?\d[\d.eE+-]*)', '":"$1"');
    % "arguments" is a keyword in some versions, and jsondecode renames keywords.
    request = jsondecode(strrep(line, '"arguments":', '"inputs":'));
end
