function array = unpack_array(packed)
% UNPACK_ARRAY  Turn an argument from DECODE_REQUEST into an array. A vector becomes a row.
    if ischar(packed)
        array = sscanf(packed, '%f');
        return
    end
    if isfield(packed, 'file')
        file = fopen(packed.file, 'r', 'ieee-le');
        data = fread(file, Inf, 'double');
        fclose(file);
    else
        data = sscanf(packed.data, '%f,');
    end
    shape = packed.shape(:)';
    if isscalar(shape)
        shape = [1, shape];
    end
    % The protocol is row-major and MATLAB is column-major.
    array = permute(reshape(data, fliplr(shape)), numel(shape):-1:1);
end
