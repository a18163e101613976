//! The server of a session's live view. It is a process of its own, and ends with the session.

mod assets;
mod element;
mod excerpt;
mod experiments;
mod feed;
mod gestures;
mod model;
mod notes;
mod pace;
mod routes;
mod rows;
mod target;

use std::{
    net::Ipv4Addr,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    thread,
};

use tokio::{net::TcpListener, runtime::Builder, sync::watch};
use xamine_base::{Progress, prelude::*};
use xamine_commands::{Context, Options};
use xamine_driver::Host;
use xamine_protocol::Access;
use xamine_session::{
    ProcessId, Session, Store,
    view::{Actor, ViewFolder, ViewServer},
};
use xamine_tree::UiTree;
use xamine_workflow::REGISTRY;

use feed::Feed;
use model::Model;

const TICK: Duration = Duration::from_millis(100);
/// A page asks again as soon as it has an answer, so a longer gap means that it has gone or is hidden.
const PAGE_GONE_AFTER: Duration = Duration::from_secs(2);
/// Nobody may ever close a session whose app has ended.
const ABANDONED_AFTER: Duration = Duration::from_secs(600);

/// What the threads of the server share.
struct View {
    session: Session,
    store: Store,
    folder: ViewFolder,
    /// Each page that waits for news holds a receiver.
    model: watch::Sender<Model>,
    last_request: Mutex<Instant>,
    /// The visible elements as they were last read, so that the pointer's moves need no read of their own.
    tree: Mutex<Option<Arc<UiTree>>>,
}

/// A request of a page, with the rights of its link.
struct PageRequest {
    view: Arc<View>,
    cx: Context,
}

pub fn serve(session_folder: &Path, port: u16) -> Result<()> {
    let session =
        Session::open(session_folder)?.ok_or_else(|| Error::internal("the session has gone"))?;
    let view = Arc::new(View {
        store: Store::at(&session_folder.with_file_name(""))?,
        folder: ViewFolder::of(&session),
        model: watch::Sender::new(Model::default()),
        last_request: Mutex::new(Instant::now()),
        tree: Mutex::default(),
        session,
    });
    let runtime = Builder::new_current_thread().enable_all().build().map_err(Error::internal)?;
    let listening = runtime.block_on(listen(port));
    view.folder.announce(listening.as_ref().map(|(_, server)| *server).map_err(Clone::clone))?;
    let (listener, server) = listening?;
    let router = routes::router(view.clone(), server.port);
    thread::spawn(move || runtime.block_on(async { axum::serve(listener, router).await }));
    view.run_until_closed();
    Ok(())
}

async fn listen(port: u16) -> Result<(TcpListener, ViewServer)> {
    let failed = |cause| {
        error!(IoError, "cannot listen on 127.0.0.1:{port}: {cause}")
            .hint("choose another --port, or leave it out")
    };
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await.map_err(failed)?;
    let port = listener.local_addr().map_err(failed)?.port();
    let process = ProcessId::current().ok_or_else(|| Error::internal("this process is unknown"))?;
    Ok((listener, ViewServer { port, process }))
}

impl View {
    /// Passes on the session's files, and keeps a connection to the app only while a page is open.
    fn run_until_closed(self: &Arc<Self>) {
        let (mut feed, mut notes_stamp) = (None, None);
        while let Ok(Some(session)) = Session::open(&self.session.folder)
            && !session.is_closed()
        {
            if self.model.receiver_count() > 0 {
                *locked(&self.last_request) = Instant::now();
            }
            let unwatched = locked(&self.last_request).elapsed();
            if unwatched > ABANDONED_AFTER && session.run().ending().is_some() {
                return;
            }
            if unwatched > PAGE_GONE_AFTER {
                feed = None;
            } else if feed.is_none() && self.model.receiver_count() > 0 {
                feed = Some(Feed::start(self));
            }
            let activity = self.folder.take_activity();
            self.model.send_if_modified(|model| model.add_activity(activity));
            let stamp = self.folder.notes_stamp();
            if std::mem::replace(&mut notes_stamp, stamp) != stamp {
                self.publish_notes();
            }
            thread::sleep(TICK);
        }
    }

    fn publish_notes(&self) {
        let notes = self.folder.notes().unwrap_or_default();
        self.model.send_if_modified(|model| model.set_notes(notes));
    }

    fn context(&self, ceiling: Access, progress: Progress) -> Context {
        let host = Host { progress, ceiling, server: None };
        let options = Options { session: Some(self.session.name.clone()), ..Default::default() };
        let mut cx =
            Context::new(host, REGISTRY).in_store(self.store.clone()).with_options(options);
        cx.actor = Actor::Person;
        cx
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
