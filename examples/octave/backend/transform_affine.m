function recovered = transform_affine(frames, scale, bias)
% TRANSFORM_AFFINE  DSR paper, eq. 1, with a diagonal matrix.
    check_frames(frames, numel(scale));
    recovered = frames .* scale + bias;
end
