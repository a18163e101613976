using System.Windows.Input;

namespace Xamine.Probe.Wpf;

/// <summary>Does the work of OLE's DoDragDrop with our pointer, among the windows of this process.</summary>
/// <param name="grab">The pointer.</param>
/// <param name="data">The app's IDataObject.</param>
/// <param name="source">The app's IDropSource.</param>
/// <param name="allowed">The effects that the source allows.</param>
internal sealed class DragAndDrop(MouseGrab grab, IntPtr data, IntPtr source, int allowed) : DragLoop
{
    public const int Dropped = 0x40100;
    public const int Cancelled = 0x40101;
    private const int CopyMoveOrLink = 0x7;
    private DropTarget? _target;
    private int _effect;

    private delegate int QueryContinueDrag(IntPtr self, int isEscapePressed, int keys);

    private delegate int GiveFeedback(IntPtr self, int effect);

    /// <summary>What DoDragDrop returns.</summary>
    public int Result { get; private set; } = Cancelled;

    /// <summary>The effect that the app is told of.</summary>
    public int Effect { get; private set; }

    private DependencyObject? Receiver => _target?.Receiver is { } receiver && receiver.CheckAccess() ? receiver : null;

    private DropRefusal? Refusal => _effect != 0 ? null
        : _target?.Thrown is not null ? DropRefusal.Threw
        : _target?.Receiver is not null ? DropRefusal.ByDragOver
        : DropRefusal.NoTarget;

    /// <summary>OLE takes the mouse from WPF, which would otherwise repeat the move that began the drag.</summary>
    protected override void Begin()
    {
        Mouse.Capture(null);
        RawInput.Leave();
        Track();
    }

    protected override void OnMove()
    {
        var answer = Ask(isEscapePressed: false);
        if (answer == 0)
            Track();
        else
            Conclude(answer);
    }

    protected override void OnRelease()
    {
        // WPF answers the first call at a new element with DragEnter, and only the next with DragOver.
        Track();
        Conclude(Ask(isEscapePressed: false, isReleased: true));
    }

    protected override void OnCancel()
    {
        Ask(isEscapePressed: true);
        Conclude(Cancelled);
    }

    private static DropEffect? Named(int effect) => (DragDropEffects)effect switch
    {
        DragDropEffects.Copy => DropEffect.Copy,
        DragDropEffects.Move => DropEffect.Move,
        DragDropEffects.Link => DropEffect.Link,
        _ => null,
    };

    private int Ask(bool isEscapePressed, bool isReleased = false) =>
        DropTarget.MethodOf<QueryContinueDrag>(source, 3)(
            source, isEscapePressed ? 1 : 0, isReleased ? grab.Modifiers : grab.Keys);

    private void Track()
    {
        var found = grab.WindowUnderPointer() is var top && top != IntPtr.Zero
            ? DropTarget.At(top, grab.Position)
            : null;
        if (found?.Window != _target?.Window)
        {
            _target?.Leave();
            _target = found;
            _target?.Enter(data, grab.Keys, grab.Position, allowed);
        }
        _effect = (_target?.Over(grab.Keys, grab.Position, allowed) ?? 0) & allowed & CopyMoveOrLink;
        DropTarget.MethodOf<GiveFeedback>(source, 4)(source, _effect);
        MouseGrab.Log?.NoteDrag(DragState.Running, Receiver, Named(_effect), Refusal);
    }

    private void Conclude(int answer)
    {
        End();
        var receiver = Receiver;
        var refusal = answer == Dropped ? Refusal : DropRefusal.Abandoned;
        Result = answer == Dropped ? Dropped : Cancelled;
        if (refusal is null && _target is not null)
        {
            // A Drop handler that shows a dialog does not return for now.
            MouseGrab.Log?.NoteDrag(DragState.Dropped, receiver, Named(_effect));
            Effect = _target.Drop(data, grab.Modifiers, grab.Position, allowed) & allowed;
            if ((Effect & CopyMoveOrLink) == 0)
                refusal = _target.Thrown is null ? DropRefusal.ByDrop : DropRefusal.Threw;
        }
        else
        {
            _target?.Leave();
        }
        if (_target?.Thrown is { } thrown)
            MouseGrab.Log?.NoteSwallowed(thrown);
        var effect = Named(Effect & CopyMoveOrLink) ?? Named(_effect);
        MouseGrab.Log?.NoteDrag(refusal is null ? DragState.Dropped : DragState.Refused, receiver, effect, refusal);
    }
}
