function centred = subtract_mean(frames)
% SUBTRACT_MEAN  Cepstral mean subtraction.
    check_frames(frames);
    centred = frames - mean(frames, 1);
end
