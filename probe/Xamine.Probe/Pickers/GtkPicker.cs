#if NET
using System.Collections.Concurrent;
using System.Runtime.InteropServices;
using System.Text;
using Xamine.Probe.Hosting;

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

    public string Title => title;

    /// <summary>It never loads or starts GTK itself.</summary>
    public static GtkPicker? Find(RequestScope scope) =>
        OperatingSystem.IsLinux() && File.ReadLines("/proc/self/maps").Any(line => line.Contains("/libgtk-3.", StringComparison.Ordinal)) && gdk_display_get_default() != IntPtr.Zero
            ? OnGtkThread(scope, () => Choosers().Select(chooser => new GtkPicker(chooser, Marshal.PtrToStringUTF8(gtk_window_get_title(chooser)) ?? "")).FirstOrDefault())
            : null;

    public void Accept(string path, bool isMissing, RequestScope scope)
    {
        // The chooser reads the folder in the background, and a choice made too early is lost.
        var tries = 0;
        var isTaken = !isMissing && scope.Wait(ms =>
        {
            Thread.Sleep(ms);
            return OnGtkThread(scope, () => !Choosers().Contains(dialog) ? throw Refusal("the dialog closed") : TryAccept(path, choosesAnew: tries++ % 20 == 0));
        });
        if (!isTaken)
            throw Refusal(isMissing ? "a GTK dialog cannot give a path that is missing" : "the dialog did not take the path");
    }

    public void Cancel(RequestScope scope) => OnGtkThread(scope, () =>
    {
        if (Choosers().Contains(dialog))
            gtk_dialog_response(dialog, Cancelled);
        return true;
    });

    private static ProbeException Refusal(string why) => new(ErrorCode.OutcomeNotReached, why);

    private static byte[] Utf8(string text) => Encoding.UTF8.GetBytes(text + "\0");

    private static List<IntPtr> Choosers()
    {
        var windows = new List<IntPtr>();
        var list = gtk_window_list_toplevels();
        for (var link = list; link != IntPtr.Zero; link = Marshal.ReadIntPtr(link, IntPtr.Size))
            windows.Add(Marshal.ReadIntPtr(link));
        g_list_free(list);
        return windows.FindAll(window => g_type_check_instance_is_a(window, gtk_file_chooser_get_type()) && gtk_widget_get_visible(window));
    }

    private static TResult OnGtkThread<TResult>(RequestScope scope, Func<TResult> work)
    {
        var job = new Task<TResult>(work);
        Jobs.Enqueue(() =>
        {
            if (scope.RemainingMs > 0)
                job.RunSynchronously(TaskScheduler.Default);
        });
        _ = g_idle_add(RunJob, IntPtr.Zero);
        return scope.Wait(ms => Task.WaitAny([job], ms) == 0) ? job.GetAwaiter().GetResult() : throw scope.Failure(ErrorCode.OutcomeNotReached, "the dialog did not answer in time");
    }

    private bool TryAccept(string path, bool choosesAnew)
    {
        var name = gtk_file_chooser_get_filename(dialog);
        var isChosen = Marshal.PtrToStringUTF8(name) == path;
        g_free(name);
        if (isChosen)
        {
            gtk_file_chooser_set_do_overwrite_confirmation(dialog, false);
            gtk_dialog_response(dialog, Accepted);
        }
        else if (choosesAnew && gtk_file_chooser_get_action(dialog) == SaveAction)
        {
            gtk_file_chooser_set_current_folder(dialog, Utf8(Path.GetDirectoryName(path) ?? "/"));
            gtk_file_chooser_set_current_name(dialog, Utf8(Path.GetFileName(path)));
        }
        else if (choosesAnew)
        {
            gtk_file_chooser_set_filename(dialog, Utf8(path));
        }
        return isChosen && !Choosers().Contains(dialog);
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
