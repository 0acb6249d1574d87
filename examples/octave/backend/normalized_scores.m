function scores = normalized_scores(frames, lengths, ...
        speaker_weights, speaker_means, speaker_variances, ...
        background_weights, background_means, background_variances)
% NORMALIZED_SCORES  DSR paper, eq. 9, with a row for each utterance and a column for each speaker.
    require(lengths > 0, 'an utterance has no frames');
    require(sum(lengths) == size(frames, 1), 'the lengths do not add up to the frames');
    ratios = stacked_log_density(frames, speaker_weights, speaker_means, speaker_variances) ...
        - gmm_log_density(frames, background_weights, background_means, background_variances);
    ends = cumsum(lengths);
    scores = zeros(numel(lengths), size(ratios, 2));
    for u = 1:numel(lengths)
        scores(u, :) = sum(ratios(ends(u) - lengths(u) + 1:ends(u), :), 1);
    end
end
