use std::{fs::File, io::BufReader, path::Path};

use super::User;

#[derive(PartialEq)]
pub struct Picture {
    pub size: (u32, u32),
    pixels: Vec<u8>,
}

impl User {
    #[track_caller]
    pub fn picture(&self, arguments: &str) -> Picture {
        self.ok(&format!("screenshot {arguments} --out shots/picture.png"));
        Picture::open(&self.path("shots/picture.png"))
    }
}

impl Picture {
    pub const MASK: [u8; 3] = [64, 64, 64];
    pub const LIME: [u8; 3] = [0, 255, 0];
    pub const MAGENTA: [u8; 3] = [255, 0, 255];
    pub const CYAN: [u8; 3] = [0, 255, 255];
    pub const YELLOW: [u8; 3] = [255, 255, 0];

    pub fn open(path: &Path) -> Self {
        let mut reader =
            png::Decoder::new(BufReader::new(File::open(path).unwrap())).read_info().unwrap();
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        let frame = reader.next_frame(&mut pixels).unwrap();
        Self { size: (frame.width, frame.height), pixels }
    }

    pub fn count(&self, color: [u8; 3]) -> usize {
        self.pixels.chunks(4).filter(|pixel| pixel[..3] == color).count()
    }

    pub fn save(&self, path: &Path) {
        let mut encoder = png::Encoder::new(File::create(path).unwrap(), self.size.0, self.size.1);
        encoder.set_color(png::ColorType::Rgba);
        encoder.write_header().unwrap().write_image_data(&self.pixels).unwrap();
    }

    pub fn save_transparent(path: &Path, size: (u32, u32)) {
        Self { size, pixels: vec![0; (size.0 * size.1 * 4) as usize] }.save(path);
    }

    pub fn is_opaque(&self) -> bool {
        self.pixels.chunks(4).all(|pixel| pixel[3] == u8::MAX)
    }

    pub fn at(&self, x: f64, y: f64) -> [u8; 3] {
        *self.pixels[(y as usize * self.size.0 as usize + x as usize) * 4..].first_chunk().unwrap()
    }
}
