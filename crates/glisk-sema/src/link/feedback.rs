//! The layout of transform feedback buffers (GLSL 4.60, Transform Feedback Layout Qualifiers).

use glisk_syntax::Span;

use super::Linker;
use crate::types::Summary;
use crate::{Module, Storage, limits, rules};

struct Capture {
    buffer: u32,
    start: u32,
    end: u32,
    doubles: bool,
    span: Span,
}

impl Linker {
    pub(super) fn check_feedback(&mut self, module: &Module) {
        let mut captures = self.captures(module);
        captures.sort_by_key(|capture| (capture.buffer, capture.start));
        for (index, capture) in captures.iter().enumerate() {
            let stride = module.layout.xfb_strides[capture.buffer as usize];
            let room = stride.unwrap_or(4 * limits::FEEDBACK_COMPONENTS);
            if let Some(other) =
                captures[..index].last().filter(|other| other.buffer == capture.buffer && other.end > capture.start)
            {
                self.error(
                    &rules::LOCATION_OVERLAP,
                    capture.span,
                    format!("`xfb_offset` {} is already used", capture.start),
                )
                .label(other.span, "used here");
            } else if capture.end > room {
                self.error(
                    &rules::INVALID_LAYOUT,
                    capture.span,
                    format!("this output ends at byte {}, past the stride of {room}", capture.end),
                );
            } else if capture.doubles && !room.is_multiple_of(8) {
                self.error(&rules::INVALID_LAYOUT, capture.span, "with doubles, `xfb_stride` must be a multiple of 8");
            }
        }
    }

    fn captures(&self, module: &Module) -> Vec<Capture> {
        let mut captures = Vec::new();
        for variable in module.variables.items().iter().filter(|variable| variable.storage == Storage::Output) {
            let (parts, mut next): (Vec<_>, _) = match self.types.as_block(variable.ty) {
                Some(block) => (
                    block.members.iter().map(|member| (member.ty, member.qualifiers.layout, member.span)).collect(),
                    variable.qualifiers.layout.xfb_offset,
                ),
                None => (vec![(self.vertex_type(variable), variable.qualifiers.layout, variable.span)], None),
            };
            for (ty, layout, span) in parts {
                let doubles = self.types.summary(ty).contents & Summary::HAS_DOUBLE != 0;
                let Some(start) =
                    layout.xfb_offset.or(next.map(|next: u32| next.next_multiple_of(if doubles { 8 } else { 4 })))
                else {
                    continue;
                };
                let end = start.saturating_add(4 * self.types.words(ty));
                next = next.map(|_| end);
                captures.push(Capture { buffer: layout.xfb_buffer.unwrap_or(0), start, end, doubles, span });
            }
        }
        captures
    }
}
