//! One share of a list of tests, for a machine that runs only that share.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Shard {
    pub index: usize,
    pub count: usize,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text.split_once('/').and_then(|(index, count)| {
            Some(Self { index: index.parse().ok()?, count: count.parse().ok()? })
        });
        numbers
            .filter(|shard| (1..=shard.count).contains(&shard.index) && shard.count <= 1000)
            .ok_or("expected I/N, such as 2/4, with I from 1")
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl Shard {
    /// Names the shard for a file, as in `2-of-4`.
    pub fn file_word(self) -> String {
        format!("{}-of-{}", self.index, self.count)
    }

    /// Shares go by the sorted names, so that the order of the arguments does not matter.
    pub fn has(self, name: &str, all: &[String]) -> bool {
        all.iter().filter(|other| other.as_str() < name).count() % self.count + 1 == self.index
    }
}

#[cfg(test)]
proptest::proptest! {
    #[test]
    fn each_run_is_in_exactly_one_shard(names in proptest::collection::btree_set("[a-c]{1,3}", 1..12), count in 1usize..6) {
        let names = Vec::from_iter(names);
        let shards: Vec<Shard> = (1..=count).map(|index| format!("{index}/{count}").parse().unwrap()).collect();
        proptest::prop_assert!(names.iter().all(|name| shards.iter().filter(|shard| shard.has(name, &names)).count() == 1));
        proptest::prop_assert!(shards.iter().all(|shard| names.iter().filter(|name| shard.has(name, &names)).count() <= names.len().div_ceil(count)));
    }
}
