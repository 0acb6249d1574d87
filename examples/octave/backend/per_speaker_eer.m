function eer = per_speaker_eer(targets, impostors, target_speakers, impostor_speakers)
% PER_SPEAKER_EER  The plain mean of each claimed speaker's own EER.
    speakers = union(target_speakers, impostor_speakers);
    require(~isempty(speakers), 'there are no trials');
    own_eer = @(speaker) equal_error_rate( ...
        targets(target_speakers == speaker), impostors(impostor_speakers == speaker));
    eer = mean(arrayfun(own_eer, speakers));
end
