use std::fmt;

/// Red, green, blue and alpha from 0 to 1, not premultiplied.
#[derive(Clone, Copy)]
pub struct Color {
    channels: [f64; 3],
    pub alpha: f64,
}

impl Color {
    pub const CLEAR: Self = Self { channels: [0.0; 3], alpha: 0.0 };

    pub fn new(argb: u32, opacity: f64) -> Self {
        let [alpha, red, green, blue] = argb.to_be_bytes().map(|byte| f64::from(byte) / 255.0);
        Self { channels: [red, green, blue], alpha: alpha * opacity.clamp(0.0, 1.0) }
    }

    pub fn is_opaque(self) -> bool {
        self.alpha > 0.995
    }

    pub fn over(self, under: Self) -> Self {
        let through = under.alpha * (1.0 - self.alpha);
        let alpha = self.alpha + through;
        if alpha <= 0.0 {
            return Self::CLEAR;
        }
        Self {
            channels: [0, 1, 2].map(|index| {
                (self.channels[index] * self.alpha + under.channels[index] * through) / alpha
            }),
            alpha,
        }
    }

    /// The ratio that WCAG 2 defines, from 1 to 21.
    pub fn contrast(self, other: Self) -> f64 {
        let (own, theirs) = (self.luminance() + 0.05, other.luminance() + 0.05);
        own.max(theirs) / own.min(theirs)
    }

    fn luminance(self) -> f64 {
        let [red, green, blue] = self.channels.map(|part| {
            if part <= 0.04045 { part / 12.92 } else { ((part + 0.055) / 1.055).powf(2.4) }
        });
        0.2126 * red + 0.7152 * green + 0.0722 * blue
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.channels.map(|part| (part * 255.0).round() as u8);
        write!(f, "#{red:02X}{green:02X}{blue:02X}")
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn contrast_has_the_published_values() {
        let on_white =
            |argb| (Color::new(argb, 1.0).contrast(Color::new(u32::MAX, 1.0)) * 100.0).round();
        assert_eq!([0xFF000000, 0xFF767676, 0xFF0000FF].map(on_white), [2100.0, 454.0, 859.0]);
    }

    proptest! {
        #[test]
        fn layers_may_be_grouped_either_way(top: u32, middle: u32, bottom: u32) {
            let [top, middle, bottom] = [top, middle, bottom | 0xFF000000].map(|argb| Color::new(argb, 1.0));
            let (left, right) = (top.over(middle).over(bottom), top.over(middle.over(bottom)));
            prop_assert!(left.is_opaque() && left.contrast(right) < 1.000001);
            prop_assert!((1.0..=21.000001).contains(&left.contrast(bottom)));
        }
    }
}
