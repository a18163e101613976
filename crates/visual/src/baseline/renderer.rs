//! Renders a set's entries in turn, and keeps a host for as long as they can share it.

use xamine_base::Result;
use xamine_preview::{HostChoice, PreviewRenderer, RenderOptions, host_key, require_faithful};
use xamine_session::{Session, preview::HostKey};

use super::{
    manifest::{Entry, Manifest},
    preset::Preset,
    snapshot::Snapshot,
};

/// Makes a preset's changes in the session of a preview.
type ApplyPreset<'a> = Box<dyn Fn(&Session, &Preset) -> Result<()> + 'a>;

pub struct SnapshotRenderer<'a> {
    options: RenderOptions,
    manifest: &'a Manifest,
    apply_preset: ApplyPreset<'a>,
    /// A failure is kept too, so that a project that does not build is not built for each picture.
    last_opened: Option<(HostKey, Result<PreviewRenderer>)>,
}

impl<'a> SnapshotRenderer<'a> {
    pub fn new(
        options: RenderOptions,
        manifest: &'a Manifest,
        apply_preset: ApplyPreset<'a>,
    ) -> Self {
        Self { options, manifest, apply_preset, last_opened: None }
    }

    pub fn render(&mut self, entry: &Entry) -> Result<Snapshot> {
        let key = host_key(&entry.preview)?;
        self.last_opened.take_if(|(last_key, _)| *last_key != key);
        let (_, opened) = self.last_opened.get_or_insert_with(|| {
            let options = self.options.clone();
            (key.clone(), PreviewRenderer::open(options, key, HostChoice::Shared, false))
        });
        let renderer = opened.as_mut().map_err(|error| error.clone())?;

        let mut shown = renderer.show(&entry.preview)?;
        require_faithful(renderer, &shown, &entry.preview)?;
        for preset in entry.mutation_preset_ids.iter().filter_map(|id| self.manifest.preset(id)) {
            (self.apply_preset)(&renderer.session, preset)
                .map_err(|error| error.context(format!("the preset {}", preset.id)))?;
        }
        Snapshot::capture(&mut shown, &entry.id, entry.preview.scale())
            .map_err(|error| renderer.on_call_error(error, &shown.view))
    }
}
