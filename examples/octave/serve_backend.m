% The backend profile as a candidate. examples/README.md has the command that judges it.

here = fileparts(mfilename('fullpath'));
addpath(fullfile(here, 'backend'));
% The server that `svspec init` copies into a starter.
addpath(fullfile(here, '..', '..', 'conformance', 'svspec', 'starters', 'octave', 'protocol'));

identity.name = 'octave-backend';
identity.version = '1';
identity.precision = 'float64';
identity.variants = struct('eer', 'interpolated', 'score', 'sum');

model = ' weights means variances';
gates = ' gate_weights gate_means gate_variances';
handsets = ' handset_weights handset_means handset_variances';
speaker = ' speaker_weights speaker_means speaker_variances';
background = ' background_weights background_means background_variances';
training = ' iterations variance_floor minimum_occupancy minimum_gain';
trained = 'weights means variances';

% Each row: the function, its arguments in order, and its outputs in order.
operations = {
    'gmm_log_density', ['frames' model], 'log_density'
    'gmm_posteriors', ['frames' model], 'posteriors'
    'kmeans_start', 'frames centres iterations variance_floor', trained
    'gmm_maximization', 'frames posteriors means variances variance_floor minimum_occupancy', ...
        trained
    'gmm_train', ['frames' model training], trained
    'gmm_fit', ['frames components' training ' seed'], trained
    'transform_affine', 'frames scale bias', 'recovered'
    'transform_gated', ['frames alpha beta gamma' gates], 'recovered'
    'transform_posteriors', ['frames scale bias' model], 'posteriors'
    'transform_auxiliary', ['frames scale bias current_scale current_bias' model], 'q'
    'estimate_affine', ['frames' model ' order iterations'], 'scale bias'
    'estimate_gated', ['frames' model gates ' order iterations'], 'alpha beta gamma'
    'select_handset', ['frames' handsets], 'handset'
    'subtract_mean', 'frames', 'centred'
    'normalized_scores', ['frames lengths' speaker background], 'scores'
    'decide', 'scores threshold', 'accepted'
    'verify_claim', ['frames' handsets ' handset_scale handset_bias' speaker background ...
        ' threshold'], 'handset score accepted'
    'det_points', 'targets impostors', 'miss false_alarm'
    'equal_error_rate', 'targets impostors', 'eer'
    'per_speaker_eer', 'targets impostors target_speakers impostor_speakers', 'eer'
};

serve(identity, operations);
