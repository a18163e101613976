use png::{BitDepth, ColorType};
use proptest::prelude::*;
use xamine_base::ErrorCode;
use xamine_protocol::Rect;

use crate::{FindingKind::*, *};

fn rect([x, y, width, height]: [u32; 4]) -> Rect {
    Rect { x: x.into(), y: y.into(), width: width.into(), height: height.into() }
}

/// Gray boxes on white.
fn drawn(width: u32, height: u32, boxes: &[([u32; 4], u8)]) -> Raster {
    let mut raster = Raster { width, height, pixels: vec![[255; 4]; (width * height) as usize] };
    for &([left, top, across, down], gray) in boxes {
        for y in top..top + down {
            raster.pixels[(y * width + left) as usize..][..across as usize]
                .fill([gray, gray, gray, 255]);
        }
    }
    raster
}

fn encoded(size: (u32, u32), color: ColorType, depth: BitDepth, data: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, size.0, size.1);
    encoder.set_color(color);
    encoder.set_depth(depth);
    if color == ColorType::Indexed {
        encoder.set_palette(&[9, 9, 9, 10, 20, 30][..]);
        encoder.set_trns(&[0][..]);
    }
    encoder.write_header().unwrap().write_image_data(data).unwrap();
    file
}

fn png_of(raster: &Raster) -> Vec<u8> {
    encoded(
        (raster.width, raster.height),
        ColorType::Rgba,
        BitDepth::Eight,
        raster.pixels.as_flattened(),
    )
}

fn read(bytes: &[u8]) -> xamine_base::Result<Raster> {
    PngRows::open("a.png", bytes)?.whole()
}

/// The file with another size and interlacing in its header.
fn with_header(file: &[u8], (width, height): (u32, u32), is_interlaced: bool) -> Vec<u8> {
    let mut file = file.to_vec();
    file.splice(16..24, [width.to_be_bytes(), height.to_be_bytes()].concat());
    file[28] = is_interlaced.into();
    let sum = !file[12..29].iter().fold(!0, |sum: u32, byte| {
        (0..8).fold(sum ^ u32::from(*byte), |sum, _| (sum >> 1) ^ (0xedb8_8320 * (sum & 1)))
    });
    file.splice(29..33, sum.to_be_bytes());
    file
}

#[test]
fn every_kind_of_png_is_read() {
    let pixels =
        |color, depth, data: &[u8]| read(&encoded((2, 1), color, depth, data)).unwrap().pixels;
    assert_eq!(
        pixels(ColorType::Indexed, BitDepth::One, &[0b0100_0000]),
        [[0; 4], [10, 20, 30, 255]]
    );
    assert_eq!(
        pixels(ColorType::Grayscale, BitDepth::Two, &[0b0111_0000]),
        [[85, 85, 85, 255], [255; 4]]
    );
    assert_eq!(
        pixels(ColorType::GrayscaleAlpha, BitDepth::Eight, &[7, 0, 7, 9]),
        [[0; 4], [7, 7, 7, 9]]
    );
    assert_eq!(
        pixels(ColorType::Rgb, BitDepth::Sixteen, &[1, 9, 2, 9, 3, 9, 4, 9, 5, 9, 6, 9]),
        [[1, 2, 3, 255], [4, 5, 6, 255]]
    );
    // A column of three is stored as its first, third and second pixel.
    let interlaced = with_header(
        &encoded((1, 3), ColorType::Grayscale, BitDepth::Eight, &[0, 0, 0]),
        (1, 3),
        true,
    );
    assert_eq!(read(&interlaced).unwrap().pixels.len(), 3);
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 1, 3);
    encoder.set_filter(png::Filter::NoFilter);
    encoder.write_header().unwrap().write_image_data(&[10, 30, 20]).unwrap();
    assert_eq!(
        Vec::from_iter(
            read(&with_header(&file, (1, 3), true)).unwrap().pixels.iter().map(|pixel| pixel[0])
        ),
        [10, 20, 30]
    );
}

#[test]
fn what_cannot_be_read_is_refused_by_name() {
    let file = png_of(&drawn(40, 40, &[([3, 3, 9, 9], 0)]));
    let refusal = |bytes: &[u8]| read(bytes).map(drop).unwrap_err();
    assert_eq!(refusal(&file[..file.len() / 2]).message, "a.png is truncated");
    assert_eq!(
        refusal(b"version https://git-lfs.github.com/spec/v1").message,
        "a.png is a Git LFS pointer"
    );
    assert_eq!(refusal(&[0xff, 0xd8, 0xff]).message, "a.png is a JPEG file");
    let huge = refusal(&with_header(&file, (100_000, 100_000), false));
    assert!(
        huge.code == ErrorCode::LimitExceeded
            && huge.message.starts_with("a.png: an image of 100000x100000")
    );
}

#[test]
fn a_smoothed_edge_is_told_from_a_change() {
    let edge = |gray| drawn(20, 20, &[([0, 0, 10, 20], 0), ([10, 0, 1, 20], gray)]);
    let lenient = Leniency { ignores_antialiasing: true, ..Default::default() };
    let found = Difference::between(&edge(100), &edge(160), &lenient).unwrap();
    assert_eq!((found.changed_pixels, found.antialiased_pixels), (0, 20));
    assert_eq!(
        Difference::between(&edge(100), &edge(160), &Leniency::default()).unwrap().changed_pixels,
        20
    );
    assert_eq!(
        Difference::between(&drawn(20, 20, &[]), &drawn(20, 20, &[([5, 5, 3, 3], 90)]), &lenient)
            .unwrap()
            .changed_pixels,
        9
    );
}

#[test]
fn each_kind_of_change_is_named() {
    let (card, bystander) = (([40, 30, 80, 40], 60), ([160, 10, 20, 20], 0));
    let line = |top, width| ([40, top, width, 9], 0);
    let cases: [(&[_], &[_], _, _); 8] = [
        (&[card], &[([44, 30, 80, 40], 60)], CenterMismatch, "it moved 4 px right"),
        (&[card], &[([40, 30, 92, 40], 60)], EdgeMismatch, "its right edge moved 12 px right"),
        (&[card], &[([45, 33, 70, 34], 60)], PaddingDifference, "5 px at the sides and 3 px above"),
        (&[card], &[([46, 36, 80, 40], 60)], PaddingDifference, "6 px right and 6 px down"),
        (&[card], &[card, ([40, 50, 80, 1], 200)], BorderOrSeamDifference, "thin line"),
        (
            &[card],
            &[([40, 30, 80, 40], 0), ([41, 31, 78, 38], 60)],
            BorderOrSeamDifference,
            "outline",
        ),
        (
            &[line(30, 90)],
            &[line(30, 60), line(44, 30)],
            WrappingDifference,
            "it has 2 lines, and had 1",
        ),
        (&[card], &[([40, 30, 80, 40], 120)], ContentDifference, "colours"),
    ];
    for (before, after, kind, said) in cases {
        let [first, second] =
            [before, after].map(|boxes| drawn(200, 100, &[boxes, &[bystander]].concat()));
        let found = findings(
            &first,
            &second,
            &Difference::between(&first, &second, &Leniency::default()).unwrap().regions(),
        );
        assert!(
            matches!(&found[..], [only] if only.kind == kind && only.message.contains(said)),
            "{said}: {found:?}"
        );
    }
}

fn rasters() -> impl Strategy<Value = Raster> {
    let pixel = prop::sample::select(vec![[0; 4], [255; 4], [250, 255, 255, 255], [9, 8, 7, 128]]);
    (1u32..70, 1u32..20).prop_flat_map(move |(width, height)| {
        prop::collection::vec(pixel.clone(), (width * height) as usize)
            .prop_map(move |pixels| Raster { width, height, pixels })
    })
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(40))]

    #[test]
    fn streaming_counts_what_a_plain_loop_does(first in rasters(), second in rasters(), tolerance in 0u8..8, ignored in prop::array::uniform4(0u32..30)) {
        let leniency = Leniency { tolerance, ignored: vec![rect(ignored)], ..Default::default() };
        let places = (0..70).flat_map(|x| (0..20).map(move |y| (x, y)));
        let is_ignored = |&(x, y): &(u32, u32)| (ignored[0]..ignored[0] + ignored[2]).contains(&x) && (ignored[1]..ignored[1] + ignored[3]).contains(&y);
        let expected = places.filter(|place| !is_ignored(place)).filter(|&(x, y)| match (first.at(x, y), second.at(x, y)) {
            (Some(old), Some(new)) => raster::distance(old, new) > tolerance,
            (old, new) => old != new,
        });
        let files = [png_of(&first), png_of(&second)];
        let found = Difference::of_pngs(PngRows::open("a", &files[0]).unwrap(), PngRows::open("b", &files[1]).unwrap(), &leniency).unwrap();
        prop_assert_eq!(found.changed_pixels, expected.count() as u64);
        prop_assert_eq!(&found, &Difference::between(&first, &second, &leniency).unwrap());
        prop_assert_eq!(read(&found.to_png().unwrap()).unwrap(), Raster::from(&found.image().unwrap()));
        let regions = found.regions();
        prop_assert_eq!(regions.iter().map(|region| region.changed_pixels).sum::<u64>(), found.changed_in(rect([0, 0, 99, 99])));
        prop_assert_eq!(findings(&first, &second, &regions).is_empty(), found.changed_pixels == 0);
    }

    #[test]
    fn a_pixel_counts_once_it_is_past_the_tolerance(x in 0u32..5, y in 0u32..4, by: u8, tolerance: u8) {
        let first = Image::blank(5.0, 4.0).unwrap();
        let mut second = first.clone();
        second.pixels.data_mut()[(y * 5 + x) as usize * 4 + 3] = by;
        let found = Difference::of_images(&first, &second, tolerance).unwrap();
        prop_assert_eq!(found.changed_pixels, u64::from(by > tolerance));
        prop_assert_eq!(found.area, (by > tolerance).then_some(rect([x, y, 1, 1])));
    }

    #[test]
    fn what_only_one_image_has_is_changed(sides: [u8; 4]) {
        let [a, b, c, d] = sides.map(|side| u64::from(side % 6 + 1));
        let found = Difference::of_images(&Image::blank(a as f64, b as f64).unwrap(), &Image::blank(c as f64, d as f64).unwrap(), 0).unwrap();
        prop_assert_eq!(found.changed_pixels, a * b + c * d - 2 * a.min(c) * b.min(d));
    }

    #[test]
    fn a_damaged_file_is_refused_or_read_as_it_was(raster in rasters(), at: prop::sample::Index, cut: bool) {
        let mut file = png_of(&raster);
        let at = at.index(file.len());
        if cut { file.truncate(at) } else { file[at] ^= 0x55 }
        prop_assert!(read(&file).ok().is_none_or(|read| read == raster));
    }
}
