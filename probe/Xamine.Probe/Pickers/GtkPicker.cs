#if NET
using System.Collections.Concurrent;
using System.Runtime.InteropServices;
using System.Text;
using Xamine.Probe.Hosting;
using static Xamine.Probe.Pickers.PickerRefusals;

namespace Xamine.Probe.Pickers;

/// <summary>A GTK 3 file chooser. GTK may only be used on its own thread, so each use is queued there.</summary>
internal sealed class GtkPicker(IntPtr dialog, string title) : ISystemPicker
{
    private const string Gtk = "libgtk-3.so.0";
    private const string GLib = "libglib-2.0.so.0";
    private const int Accepted = -3;
    private const int Cancelled = -6;
    private const int SaveAction = 1;
    private static readonly ConcurrentQueue<Action> Jobs = new();
    private static readonly IdleCallback RunJob = _ =>
    {
        if (Jobs.TryDequeue(out var job))
            job();
        return 0;
    };

    private delegate int IdleCallback(IntPtr state);

    public IntPtr Handle => dialog;

    public string Title => title;

    /// <summary>Finds an open chooser, without loading or starting GTK.</summary>
    public static GtkPicker? Find(RequestScope scope)
    {
        var isLoaded = OperatingSystem.IsLinux()
            && File.ReadLines("/proc/self/maps").Any(line => line.Contains("/libgtk-3.", StringComparison.Ordinal));
        if (!isLoaded || gdk_display_get_default() == IntPtr.Zero)
            return null;
        return OnGtkThread(scope, () => Choosers()
            .Select(chooser => new GtkPicker(chooser, Marshal.PtrToStringUTF8(gtk_window_get_title(chooser)) ?? ""))
            .FirstOrDefault());
    }

    public void Accept(string path, bool isMissing, RequestScope scope)
    {
        if (isMissing)
            throw Refusal("a GTK dialog cannot give a path that is missing");
        Submit(scope, choosesAnew => TryEnter(path, choosesAnew), NotTaken);
    }

    public void Enter(string path, RequestScope scope) =>
        Repeat(scope, choosesAnew => TryEnter(path, choosesAnew), NotTaken);

    public void Confirm(string? entered, RequestScope scope)
    {
        bool IsSafe(bool _)
        {
            var chosen = ChosenPath();
            if (entered is not null && chosen != entered)
                throw Refusal(Changed);
            if (entered is null && gtk_file_chooser_get_action(dialog) == SaveAction && File.Exists(chosen))
                throw Refusal(NotEntered);
            return true;
        }

        Submit(scope, IsSafe, NotAccepted);
    }

    public void Cancel(RequestScope scope) => Repeat(
        scope,
        _ =>
        {
            gtk_dialog_response(dialog, Cancelled);
            return true;
        },
        "the dialog did not close",
        mayBeClosed: true);

    private static byte[] Utf8(string text) => Encoding.UTF8.GetBytes(text + "\0");

    private static List<IntPtr> Choosers() => Windows(gtk_file_chooser_get_type());

    private static List<IntPtr> Windows(IntPtr type)
    {
        var windows = new List<IntPtr>();
        var list = gtk_window_list_toplevels();
        for (var link = list; link != IntPtr.Zero; link = Marshal.ReadIntPtr(link, IntPtr.Size))
            windows.Add(Marshal.ReadIntPtr(link));
        g_list_free(list);
        return windows.FindAll(window => g_type_check_instance_is_a(window, type) && gtk_widget_get_visible(window));
    }

    private static void Queue(Action job)
    {
        Jobs.Enqueue(job);
        _ = g_idle_add(RunJob, IntPtr.Zero);
    }

    private static TResult OnGtkThread<TResult>(RequestScope scope, Func<TResult> work)
    {
        var job = new Task<TResult>(work);
        Queue(() =>
        {
            if (scope.RemainingMs > 0)
                job.RunSynchronously(TaskScheduler.Default);
        });
        return scope.WaitFor(job)
            ? job.GetAwaiter().GetResult()
            : throw scope.Failure(ErrorCode.OutcomeNotReached, "the dialog did not answer in time");
    }

    /// <summary>The chooser reads the folder in the background, and a choice made too early is lost.</summary>
    private void Repeat(RequestScope scope, Func<bool, bool> attempt, string otherwise, bool mayBeClosed = false)
    {
        var tries = 0;
        bool Try()
        {
            if (!Choosers().Contains(dialog))
                return mayBeClosed ? true : throw Refusal("the dialog closed");
            // A question that is open already is about the name that the dialog had before.
            var question = Windows(gtk_dialog_get_type()).Find(other => gtk_window_get_transient_for(other) == dialog);
            if (question == IntPtr.Zero)
                return attempt(tries++ % 20 == 0);
            gtk_dialog_response(question, Cancelled);
            return false;
        }

        var isDone = scope.Wait(ms =>
        {
            Thread.Sleep(ms);
            return OnGtkThread(scope, Try);
        });
        if (!isDone)
            throw Refusal(otherwise);
    }

    /// <summary>Accepts in the same turn of GTK's thread in which <paramref name="isReady"/> read the name.</summary>
    private void Submit(RequestScope scope, Func<bool, bool> isReady, string otherwise)
    {
        var asks = OnGtkThread(
            scope, () => Choosers().Contains(dialog) && gtk_file_chooser_get_do_overwrite_confirmation(dialog));
        try
        {
            Repeat(scope, choosesAnew => isReady(choosesAnew) && TryConfirm(), otherwise);
        }
        catch (ProbeException) when (asks)
        {
            // The dialog stays open, and must go on asking the person who uses it.
            Queue(() =>
            {
                if (Choosers().Contains(dialog))
                    gtk_file_chooser_set_do_overwrite_confirmation(dialog, true);
            });
            throw;
        }
    }

    private bool TryConfirm()
    {
        gtk_file_chooser_set_do_overwrite_confirmation(dialog, false);
        gtk_dialog_response(dialog, Accepted);
        return !Choosers().Contains(dialog);
    }

    private string? ChosenPath()
    {
        var name = gtk_file_chooser_get_filename(dialog);
        var path = Marshal.PtrToStringUTF8(name);
        g_free(name);
        return path;
    }

    private bool TryEnter(string path, bool choosesAnew)
    {
        var isChosen = ChosenPath() == path;
        if (isChosen || !choosesAnew)
            return isChosen;
        if (gtk_file_chooser_get_action(dialog) == SaveAction)
        {
            gtk_file_chooser_set_current_folder(dialog, Utf8(Path.GetDirectoryName(path) ?? "/"));
            gtk_file_chooser_set_current_name(dialog, Utf8(Path.GetFileName(path)));
        }
        else
        {
            gtk_file_chooser_set_filename(dialog, Utf8(path));
        }
        return false;
    }

    [DllImport(GLib)]
    private static extern uint g_idle_add(IdleCallback callback, IntPtr state);

    [DllImport(GLib)]
    private static extern void g_list_free(IntPtr list);

    [DllImport(GLib)]
    private static extern void g_free(IntPtr memory);

    [DllImport("libgobject-2.0.so.0")]
    private static extern bool g_type_check_instance_is_a(IntPtr instance, IntPtr type);

    [DllImport("libgdk-3.so.0")]
    private static extern IntPtr gdk_display_get_default();

    [DllImport(Gtk)]
    private static extern IntPtr gtk_window_list_toplevels();

    [DllImport(Gtk)]
    private static extern IntPtr gtk_window_get_title(IntPtr window);

    [DllImport(Gtk)]
    private static extern IntPtr gtk_window_get_transient_for(IntPtr window);

    [DllImport(Gtk)]
    private static extern IntPtr gtk_dialog_get_type();

    [DllImport(Gtk)]
    private static extern bool gtk_file_chooser_get_do_overwrite_confirmation(IntPtr chooser);

    [DllImport(Gtk)]
    private static extern bool gtk_widget_get_visible(IntPtr widget);

    [DllImport(Gtk)]
    private static extern void gtk_dialog_response(IntPtr dialog, int response);

    [DllImport(Gtk)]
    private static extern IntPtr gtk_file_chooser_get_type();

    [DllImport(Gtk)]
    private static extern int gtk_file_chooser_get_action(IntPtr chooser);

    [DllImport(Gtk)]
    private static extern IntPtr gtk_file_chooser_get_filename(IntPtr chooser);

    [DllImport(Gtk)]
    private static extern bool gtk_file_chooser_set_filename(IntPtr chooser, byte[] path);

    [DllImport(Gtk)]
    private static extern bool gtk_file_chooser_set_current_folder(IntPtr chooser, byte[] path);

    [DllImport(Gtk)]
    private static extern void gtk_file_chooser_set_current_name(IntPtr chooser, byte[] name);

    [DllImport(Gtk)]
    private static extern void gtk_file_chooser_set_do_overwrite_confirmation(IntPtr chooser, bool asks);
}
#endif
