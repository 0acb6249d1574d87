function written = is_written(name)
% IS_WRITTEN  Say whether function NAME exists, and has no line that raises 'svspec:unwritten'.
    file = which(name);
    written = ~isempty(file);
    if numel(file) > 2 && strcmp(file(end - 1:end), '.m')
        % No regexp, which in Octave refuses a file that is not UTF-8.
        text = fileread(file);
        text(text == ' ' | text == char(9)) = [];
        written = isempty(strfind(text, [char(10) 'error(''svspec:unwritten''']));
    end
end
