function check_frames(frames, dimension)
% CHECK_FRAMES  Refuse frames that are missing, not finite, or not of DIMENSION if that is given.
    require(~isempty(frames), 'there are no frames');
    require(isfinite(frames), 'a frame is not finite');
    require(nargin < 2 || size(frames, 2) == dimension, 'the frames have another dimension');
end
